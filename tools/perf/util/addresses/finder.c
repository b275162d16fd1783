// SPDX-License-Identifier: GPL-2.0-only
#include "util/addresses/finder.h"

#include "util/addresses/equations.h"
#include "util/addresses/runs.h"
#include "util/object/dwarf-image.h"
#include "util/object/elf-file.h"
#include "util/recording/registers.h"
#include "util/skid.h"

/* `perf record -g` saves one or two registers on arm64, which are only for its call chains. */
#define FEWEST_REGISTERS 3
/* No struct is this large, so in a kernel such a displacement is an address or a made-up constant.
 */
#define LARGEST_OFFSET BIT(24)
#define TOP_BYTE_SHIFT 56

/* When a sample's registers were saved, and so whose address they can give. */
enum moment {
	MOMENT_BEFORE, /* before the instruction at its `ip` */
	MOMENT_LATE,   /* the same, but it stands for the instruction that ran last */
	MOMENT_AFTER,  /* after the instruction at its `ip` */
};

/* What is known of the samples at one place. */
struct site {
	const struct arch *arch;
	const struct address_equations *equations; /* NULL if they can have no address */
	u64 address;				   /* link-time */
	const u8 *jumps[MAX_RIVAL_JUMPS]; /* the bytes of those that lead here too; then NULL */
	bool touches_memory;
	bool displacement_moves; /* it is an absolute address, which KASLR has changed */
};

struct address_finder {
	struct run_finder runs;
	struct arena arena;
	struct u64map sites;
	struct u64map relocated; /* the places in modules that their loader fills in */
	struct sample amended;
};

bool event__has_computed_addresses(const struct event *event)
{
	const struct perf_event_attr *attr = &event->attr;
	u64 registers = (event__has(event, PERF_SAMPLE_REGS_USER) ? attr->sample_regs_user : 0) |
			(event__has(event, PERF_SAMPLE_REGS_INTR) ? attr->sample_regs_intr : 0);

	/* Only `--intr-regs` gets the registers of a PEBS record from every kernel. */
	if (event->uses_pebs)
		return event__has(event, PERF_SAMPLE_REGS_INTR) &&
		       __builtin_popcountll(attr->sample_regs_intr) >= FEWEST_REGISTERS;
	if (__builtin_popcountll(registers) < FEWEST_REGISTERS)
		return false;
	if (attr->type == PERF_TYPE_SOFTWARE)
		return attr__is_clock(attr);
	/* Other precise samples have the registers of their interrupt, which came later. */
	return attr->type != PERF_TYPE_TRACEPOINT && attr->type != PERF_TYPE_BREAKPOINT &&
	       !attr->precise_ip;
}

bool event__has_useless_registers(const struct event *event)
{
	return event->attr.precise_ip && event__has(event, PERF_SAMPLE_REGS_USER) &&
	       !event__has(event, PERF_SAMPLE_STACK_USER) && !event__has(event, PERF_SAMPLE_ADDR) &&
	       !event__has_computed_addresses(event);
}

struct address_finder *address_finder__create(void)
{
	return xcalloc(1, sizeof(struct address_finder));
}

void address_finder__destroy(struct address_finder *finder)
{
	if (!finder)
		return;
	run_finder__deinit(&finder->runs);
	arena__deinit(&finder->arena);
	u64map__deinit(&finder->sites);
	u64map__deinit(&finder->relocated);
	free(finder);
}

static bool decode(struct object *object, u64 address, struct insn *insn)
{
	if (!object__decode(object, address, insn))
		return false;
	object__patch_insn(object, insn);
	return true;
}

static u64 place_key(const struct object *object, u64 address)
{
	return hash__add(hash__add(0, (uintptr_t)object), address);
}

static void note_relocations(struct address_finder *finder, struct object *module)
{
	const struct elf_file *file = object__dwarf_images(module).binary;

	u64map__set(&finder->relocated, place_key(module, UINT64_MAX), true);
	vec__for_each(section, &file->sections) {
		struct elf_relocations relocations = elf_file__relocations(file, section);
		u32 index = section->header.sh_info;
		const GElf_Shdr *target =
			index < file->sections.len ? &file->sections.items[index].header : NULL;
		GElf_Rela entry;

		for (size_t i = 0;
		     target && target->sh_flags & SHF_EXECINSTR && i < relocations.len; i++) {
			if (gelf_getrela(relocations.entries, (int)i, &entry))
				u64map__set(&finder->relocated,
					    place_key(module, target->sh_addr + entry.r_offset),
					    true);
		}
	}
}

/* A recording says where a module's code was loaded, but not its data. */
static bool is_relocated(struct address_finder *finder, struct object *module,
			 const struct insn *insn)
{
	if (!u64map__get(&finder->relocated, place_key(module, UINT64_MAX)))
		note_relocations(finder, module);
	for (u8 i = 0; i < insn->length; i++) {
		if (u64map__get(&finder->relocated, place_key(module, insn->address + i)))
			return true;
	}
	return false;
}

/* False if the kernel's loader has changed the operand in a way that cannot be followed. */
static bool settle_kernel_operand(struct address_finder *finder, struct object *object,
				  const struct insn *insn, struct site *site)
{
	const struct mem_operand *operand = &insn->mems[0];

	if (object__traits(object)->kind == OBJECT_MODULE)
		return !is_relocated(finder, object, insn);
	if (operand->base == REG_PC || magnitude(operand->displacement) < LARGEST_OFFSET)
		return true;
	site->displacement_moves = object__region(object, operand->displacement) != REGION_NONE;
	return site->displacement_moves;
}

/* Decode the instruction that the sample stands for, and those that led to it. Gives how many. */
static size_t read_history(struct address_finder *finder, struct object *object,
			   enum moment *moment, struct site *site, struct insn *insns)
{
	/* A kernel rewrites its code, so of its instructions trust only the one that is needed. */
	size_t max = object__traits(object)->kind == OBJECT_USER ? MAX_ADDRESS_HISTORY : 1;
	struct run_before run;
	bool repeats;

	if (!decode(object, site->address, insns))
		return 0;
	repeats = insns->nr_mems && insns->mems[0].flags & MEM_REPEAT;
	/* A string instruction is interrupted between its repeats, with its own address. */
	if (repeats && *moment == MOMENT_LATE)
		*moment = MOMENT_BEFORE;
	site->touches_memory = insns->nr_mems;
	/* The operations of these do not tell all that they do to the registers. */
	if (*moment == MOMENT_AFTER && (repeats || insns->class != INSN_PLAIN))
		return 0;
	if (*moment != MOMENT_LATE)
		return 1;
	run = run_finder__before(&finder->runs, object, site->address, max);
	site->touches_memory = run.above && decode(object, run.above, insns) && insns->nr_mems;
	for (size_t i = 0; site->touches_memory && i < run.len; i++)
		decode(object, run.addresses[i], &insns[i]);
	for (size_t i = 0, size; i < run.nr_jumps; i++)
		site->jumps[i] = object__bytes(object, run.jumps[i], &size);
	return run.len;
}

static void describe_site(struct address_finder *finder, struct place place, enum moment moment,
			  struct site *site)
{
	struct location location = place__locate(place);
	struct object *object = location.object;
	struct insn insns[MAX_ADDRESS_HISTORY];
	bool has_run;
	size_t len;

	site->arch = object ? object__traits(object)->arch : NULL;
	site->address = location.address;
	if (!site->arch || object__region(object, site->address) != REGION_CODE)
		return;
	len = read_history(finder, object, &moment, site, insns);
	has_run = moment != MOMENT_BEFORE;
	if (!len || !site->touches_memory ||
	    (object__traits(object)->kind != OBJECT_USER &&
	     !settle_kernel_operand(finder, object, &insns[len - 1], site)))
		return;
	/* The instruction alone is nearly always enough, and is the quickest to solve. */
	site->equations =
		address_equations__create(&finder->arena, site->arch, &insns[len - 1], 1, has_run) ?:
			address_equations__create(&finder->arena, site->arch, insns, len, has_run);
}

static const struct site *site_of(struct address_finder *finder, struct place place,
				  enum moment moment)
{
	u64 key = hash__add(hash__add(hash__add(0, moment), (uintptr_t)place.dso), place.offset);
	struct site *site = u64map__get_pointer(&finder->sites, key);

	if (!site) {
		site = arena__new(&finder->arena, struct site);
		u64map__set_pointer(&finder->sites, key, site);
		describe_site(finder, place, moment, site);
	}
	return site;
}

/*
 * In `je 1f; incl (%rax); 1:`, a sample at the label may have come either way. But a jump leaves
 * the flags alone, so if they would not let it be taken now, it was not.
 */
static bool may_have_jumped_here(const struct site *site, const struct sample_regs *regs)
{
	const struct sampled_registers *sampled = site->arch->sampled;
	u64 flags;

	for (size_t i = 0; i < ARRAY_SIZE(site->jumps) && site->jumps[i]; i++) {
		if (!sampled->may_jump || !sample_regs__get(regs, sampled->flags, &flags) ||
		    sampled->may_jump(site->jumps[i], flags))
			return true;
	}
	return false;
}

static void compute_address(const struct site *site, const struct sample_regs *regs,
			    struct sample *sample)
{
	const struct sampled_registers *sampled = site->arch->sampled;
	struct machine_state state = { .bias = sample->ip - site->address };
	u64 pc, address;

	/* POWER's counters name an instruction that may be far from where the registers were saved.
	 */
	if (!sample_regs__get(regs, sampled->pc, &pc) || pc != sample->ip ||
	    may_have_jumped_here(site, regs))
		return;
	for (u8 reg = 0; reg < sampled->nr_general; reg++)
		state.known |= (u32)sample_regs__get(regs, sampled->of_dwarf[reg] ?: reg,
						     &state.registers[reg])
			       << reg;
	address = address_equations__solve(site->equations, &state);
	if (!address)
		return;
	if (site->displacement_moves)
		address += state.bias;
	sample->addr =
		sampled->ignores_top_byte ? (u64)sign_extend(address, TOP_BYTE_SHIFT) : address;
	sample->addr_is_computed = true;
	sample->stack_pointer = state.registers[site->arch->stack_pointer];
}

const struct sample *address_finder__amend(struct address_finder *finder,
					   const struct sample *sample, const struct event *sampler,
					   bool is_late)
{
	/* PEBS saves the registers once the instruction that it names has retired. */
	enum moment moment = sample->exact_ip ? MOMENT_AFTER :
			     is_late	      ? MOMENT_LATE :
						MOMENT_BEFORE;
	const struct site *site = site_of(finder, sample->place, moment);

	finder->amended = *sample;
	finder->amended.touches_memory = site->touches_memory;
	if (site->arch && site->equations)
		compute_address(site,
				sampler->uses_pebs ? &sample->interrupt_regs :
						     sample__regs_of(sample, sample->cpumode),
				&finder->amended);
	return &finder->amended;
}
