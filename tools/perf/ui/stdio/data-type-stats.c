// SPDX-License-Identifier: GPL-2.0-only
/* --type-stat and --insn-stat, in upstream's text. */
#include <inttypes.h>

#include "ui/stdio/data-type.h"

#define RULE "-----------------------------------------------------------\n"

static void print_totals(u64 good, u64 bad, FILE *out)
{
	fprintf(out, "total %" PRIu64 ", ok %" PRIu64 " (%.1f%%), bad %" PRIu64 " (%.1f%%)\n",
		good + bad, good, percent_of(good, good + bad), bad, percent_of(bad, good + bad));
}

void type_stats__print_outcomes(const struct type_stats *stats, FILE *out)
{
	fputs("Annotate data type stats:\n", out);
	print_totals(stats->nr_ok, stats->nr_bad, out);
	fputs(RULE, out);
	vec__for_each(outcome, &stats->outcomes) {
		if (!outcome->is_ok)
			fprintf(out, "%10" PRIu64 " : %s\n", outcome->instructions, outcome->name);
	}

	fprintf(out, "\nShare of %" PRIu64 " samples, by evidence (ok) or reason (bad):\n" RULE,
		stats->nr_samples);
	vec__for_each(outcome, &stats->outcomes)
		fprintf(out, "%9.2f%% %-3s %-18s %s\n",
			percent_of(outcome->samples, stats->nr_samples),
			outcome->is_ok ? "ok" : "bad", outcome->name, outcome->description);
	fputc('\n', out);
}

void type_stats__print_instructions(const struct type_stats *stats, FILE *out)
{
	u64 good = 0, bad = 0;

	vec__for_each(instruction, &stats->instructions) {
		good += instruction->good;
		bad += instruction->bad;
	}
	fputs("Annotate Instruction stats\n", out);
	print_totals(good, bad, out);
	fputs("\n  Name/opcode         :  Good   Bad\n" RULE, out);
	vec__for_each(instruction, &stats->instructions)
		fprintf(out, "  %-20s: %5" PRIu64 " %5" PRIu64 "\n", instruction->name,
			instruction->good, instruction->bad);
	fputc('\n', out);
}
