package model

// NameTaken is the error about an object that has one of the cluster's names, but another owner.
type NameTaken struct{ Kind, Name string }

func (e NameTaken) Error() string {
	return e.Kind + " " + e.Name + " belongs to something else, and is left alone"
}
