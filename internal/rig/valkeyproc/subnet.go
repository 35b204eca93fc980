package valkeyproc

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/netip"
	"syscall"
)

// Subnets are 127.N.0.0/16. The lowest are left alone, since systems put their own services there.
const (
	firstSubnet = 32
	subnetCount = 220
	claimPort   = 16380
)

// Subnet is a range of loopback addresses that no other user of this package holds,
// in this process or another.
type Subnet struct {
	number byte
	// claim is the reservation: the kernel grants it to one process, and ends it when that one dies.
	claim net.Listener
}

// ReserveSubnet claims a free subnet until Close.
func ReserveSubnet() (*Subnet, error) {
	// A random order keeps clear of the subnet that a dying process has just let go of.
	for _, i := range rand.Perm(subnetCount) {
		subnet := &Subnet{number: byte(firstSubnet + i)}
		address := netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, subnet.number, 255, 254}), claimPort)
		claim, err := net.Listen("tcp4", address.String())
		if errors.Is(err, syscall.EADDRINUSE) {
			continue
		}
		if err != nil {
			return nil, fmt.Errorf("real Valkey servers need all of 127.0.0.0/8 on loopback, as Linux has it: %w", err)
		}
		subnet.claim = claim
		return subnet, nil
	}
	return nil, fmt.Errorf("all %d loopback subnets are taken", subnetCount)
}

// Prefix returns the subnet's range.
func (s *Subnet) Prefix() netip.Prefix {
	return netip.PrefixFrom(netip.AddrFrom4([4]byte{127, s.number, 0, 0}), 16)
}

// Addr returns the subnet's nth address, counting from 0. There are 65,024, then they repeat.
func (s *Subnet) Addr(n int) netip.Addr {
	return netip.AddrFrom4([4]byte{127, s.number, byte(n / 254), byte(1 + n%254)})
}

// Close gives the subnet back. End its servers first.
func (s *Subnet) Close() error { return s.claim.Close() }
