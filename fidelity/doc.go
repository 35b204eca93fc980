// Package fidelity holds valkeyfake to real Valkey. Its test applies seeded random sequences
// of admin commands and faults to both, and compares their replies and settled topologies.
//
// FIDELITY_SEEDS sets the number of sequences, FIDELITY_FROM the first seed, and
// FIDELITY_STEPS their length.
package fidelity
