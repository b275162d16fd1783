// SPDX-License-Identifier: GPL-2.0-only
/*
 * Each hot_ function waits on one field, which expected.tsv names: through bases, a vtable, a
 * reference, containers, and two types called Node that have the same size.
 */
#include <vector>
#include <map>
#include <unordered_map>
#include <memory>
#include <random>
#include <algorithm>
#include <chrono>
#define HOT __attribute__((noinline))

struct Base {
	virtual long f() const
	{
		return 1;
	}

	long id;

	virtual ~Base()
	{
	}
};

struct Mixin {
	long m[7];
};

namespace game
{
class Player : public Base, public Mixin
{
      public:
	long score;
	Player *next;
	char pad[40];
	static int count;

	long f() const override
	{
		return 2;
	}

	HOT Player *hot_method()
	{
		return next;
	}
};

template <class T> struct Box {
	char pad[72];
	T val;
	char q[48];
};
} // namespace game

namespace a
{
struct Node {
	long x;
	char pad[120];
};
} // namespace a

namespace b
{
struct Node {
	char hdr[64];
	long y;
	char tail[56];
};
} // namespace b

using game::Player;

HOT long hot_inherit(std::vector<Player *> &v)
{
	long s = 0;
	for (Player *p : v)
		s += p->id;
	return s;
}

HOT long hot_derived(std::vector<Player *> &v)
{
	long s = 0;
	for (Player *p : v)
		s += p->score;
	return s;
}

HOT long hot_virtual(std::vector<Player *> &v)
{
	long s = 0;
	for (Base *p : v)
		s += p->f();
	return s;
}

HOT long hot_vector(std::vector<game::Box<long>> &v, std::vector<unsigned> &ix)
{
	long s = 0;
	for (unsigned i : ix)
		s += v[i].val;
	return s;
}

HOT long hot_ref(const Player &p)
{
	return p.score;
}

HOT long hot_map(std::map<long, long> &m, long k)
{
	auto i = m.find(k);
	return i == m.end() ? 0 : i->second;
}

HOT long hot_umap(std::unordered_map<long, long> &m, long k)
{
	auto i = m.find(k);
	return i == m.end() ? 0 : i->second;
}

HOT long hot_a(a::Node *p)
{
	return p->x;
}

HOT long hot_b(b::Node *p)
{
	return p->y;
}

volatile long sink;

template <class F> void run(F f)
{
	auto t = std::chrono::steady_clock::now();
	while (std::chrono::steady_clock::now() - t < std::chrono::milliseconds(200))
		f();
}

int main()
{
	const unsigned N = 1 << 20;
	std::mt19937_64 r(1);
	std::vector<Player> ps(N);
	std::vector<Player *> v;
	std::vector<unsigned> ix(N);
	for (unsigned i = 0; i < N; i++)
		ix[i] = i;
	std::shuffle(ix.begin(), ix.end(), r);
	for (unsigned i : ix)
		v.push_back(&ps[i]);
	for (unsigned i = 0; i < N; i++)
		v[i]->next = v[(i + 1) % N];
	std::vector<game::Box<long>> bx(N);
	std::map<long, long> m;
	std::unordered_map<long, long> u;
	for (unsigned i = 0; i < N; i++)
		m.emplace_hint(m.end(), i, i), u[i] = i;
	std::vector<a::Node> an(N);
	std::vector<b::Node> bn(N);
	run([&] { sink = hot_inherit(v); });
	run([&] { sink = hot_derived(v); });
	run([&] { sink = hot_virtual(v); });
	run([&] { sink = hot_vector(bx, ix); });
	run([&] {
		for (auto p : v)
			sink = hot_ref(*p);
	});
	run([&] {
		for (int i = 0; i < 9999; i++)
			sink = hot_map(m, r() % N);
	});
	run([&] {
		for (int i = 0; i < 9999; i++)
			sink = hot_umap(u, r() % N);
	});
	Player *p = v[0];
	run([&] {
		for (int i = 0; i < 99999; i++)
			p = p->hot_method();
		sink = (long)p;
	});
	run([&] {
		for (unsigned i : ix)
			sink = hot_a(&an[i]);
	});
	run([&] {
		for (unsigned i : ix)
			sink = hot_b(&bn[i]);
	});
}
