// SPDX-License-Identifier: GPL-2.0-only

// Each hot_ function waits on one field, which expected.tsv names.
package main

import (
	"math/rand"
	"time"
)

type Node struct {
	val  int64
	next *Node
	pad  [14]int64
}
type Particle struct {
	pos  [9]int64
	mass int64
	tag  [6]int64
}

//go:noinline
func hot_list(p *Node, n int) *Node {
	for ; n > 0; n-- {
		p = p.next
	}
	return p
}

//go:noinline
func hot_slice(v []Particle, ix []int) (s int64) {
	for _, i := range ix {
		s += v[i].mass
	}
	return
}

//go:noinline
func hot_ptrs(v []*Particle) (s int64) {
	for _, p := range v {
		s += p.mass
	}
	return
}
func run(f func()) {
	for t := time.Now(); time.Since(t) < 300*time.Millisecond; {
		f()
	}
}
func main() {
	const N = 1 << 20
	ix := rand.Perm(N)
	ns := make([]Node, N)
	v := make([]Particle, N)
	pv := make([]*Particle, N)
	for i := range ix {
		ns[ix[i]].next = &ns[ix[(i+1)%N]]
		v[i].mass = 1
		pv[i] = &v[ix[i]]
	}
	p := &ns[0]
	run(func() { p = hot_list(p, 100000) })
	run(func() { hot_slice(v, ix) })
	run(func() { hot_ptrs(pv) })
}
