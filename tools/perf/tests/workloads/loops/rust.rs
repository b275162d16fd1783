// SPDX-License-Identifier: GPL-2.0-only
// Each hot_ function waits on one field, which expected.tsv names.
#![allow(dead_code)]
use std::{collections::HashMap, hint::black_box as bb, time::Instant};
pub struct Node {
    val: u64,
    next: Option<Box<Node>>,
    pad: [u64; 14],
}
#[derive(Clone)]
pub struct Particle {
    pos: [u64; 9],
    mass: u64,
    tag: [u64; 6],
}
#[derive(Clone)]
pub enum Shape {
    Circle { r: u64 },
    Rect { w: u64, h: u64, pad: [u64; 13] },
    Empty,
}
#[inline(never)]
#[no_mangle]
pub fn hot_box(mut n: &Node) -> u64 {
    let mut c = 0;
    while let Some(x) = &n.next {
        n = x;
        c += 1
    }
    c
}
#[inline(never)]
#[no_mangle]
pub fn hot_vec(v: &Vec<Particle>, ix: &[u32]) -> u64 {
    let mut s = 0;
    for &i in ix {
        s += v[i as usize].mass
    }
    s
}
#[inline(never)]
#[no_mangle]
pub fn hot_slice(v: &[Particle]) -> u64 {
    v.iter().map(|p| p.mass).sum()
}
#[inline(never)]
#[no_mangle]
pub fn hot_ref(p: &Particle) -> u64 {
    p.mass
}
#[inline(never)]
#[no_mangle]
pub fn hot_enum(s: &Shape) -> u64 {
    match s {
        Shape::Circle { r } => *r,
        Shape::Rect { w, h, .. } => w * h,
        Shape::Empty => 0,
    }
}
#[inline(never)]
#[no_mangle]
pub fn hot_hash(m: &HashMap<u64, u64>, k: u64) -> u64 {
    *m.get(&k).unwrap_or(&0)
}
fn run(mut f: impl FnMut()) {
    let t = Instant::now();
    while t.elapsed().as_millis() < 250 {
        f()
    }
}
fn main() {
    const N: usize = 1 << 20;
    let mut ix: Vec<u32> = (0..N as u32).collect();
    let mut s = 88172645463325252u64;
    for i in (1..N).rev() {
        s ^= s << 13;
        s ^= s >> 7;
        s ^= s << 17;
        ix.swap(i, s as usize % i)
    }
    let mut ns: Vec<_> = (0..N)
        .map(|_| {
            Some(Box::new(Node {
                val: 1,
                next: None,
                pad: [0; 14],
            }))
        })
        .collect();
    let mut h = None;
    for &i in &ix {
        let mut n = ns[i as usize].take().unwrap();
        n.next = h;
        h = Some(n)
    }
    let h = Box::leak(h.unwrap());
    let v = vec![
        Particle {
            pos: [1; 9],
            mass: 1,
            tag: [1; 6]
        };
        N
    ];
    let e = vec![
        Shape::Rect {
            w: 1,
            h: 2,
            pad: [0; 13]
        };
        N
    ];
    let m: HashMap<u64, u64> = (0..2 * N as u64).map(|i| (i, i)).collect();
    run(|| {
        bb(hot_box(bb(h)));
    });
    run(|| {
        bb(hot_vec(bb(&v), &ix));
    });
    run(|| {
        bb(hot_slice(bb(&v)));
    });
    run(|| {
        for &i in &ix {
            bb(hot_ref(bb(&v[i as usize])));
        }
    });
    run(|| {
        for &i in &ix {
            bb(hot_enum(bb(&e[i as usize])));
        }
    });
    run(|| {
        for &i in &ix {
            bb(hot_hash(bb(&m), i as u64));
        }
    });
}
