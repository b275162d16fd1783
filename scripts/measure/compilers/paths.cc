// SPDX-License-Identifier: GPL-2.0-only
/*
 * A GCC plugin. After each instruction that touches a field, it writes the comment `#path PATH;...`
 * for `as`, beside this file. RTL dumps leave out template arguments and scopes; a path (see
 * classes.py) has each class as the debug info spells it. The machine code is unchanged.
 */
#define INCLUDE_STRING
#include "gcc-plugin.h"
#include "tree.h"
#include "rtl.h"
#include "rtl-iter.h"
#include "target.h"
#include "langhooks.h"

int plugin_is_GPL_compatible;

static std::string qualified(tree node)
{
	tree scope = TYPE_P(node) ? TYPE_CONTEXT(node) : DECL_CONTEXT(node);
	std::string name;

	if (!TYPE_P(node))
		name = DECL_NAME(node) ? IDENTIFIER_POINTER(DECL_NAME(node)) :
					 "(anonymous namespace)";
	else if (!TYPE_IDENTIFIER(node) || IDENTIFIER_ANON_P(TYPE_IDENTIFIER(node)))
		name = "?";
	else
		name = lang_hooks.dwarf_name(TYPE_NAME(node), 2);
	if (scope && (TYPE_P(scope) || TREE_CODE(scope) == NAMESPACE_DECL) &&
	    qualified(scope) != "::")
		return qualified(scope) + "::" + name;
	return name;
}

static std::string path_of(tree access)
{
	std::string path;

	for (; access; access = TREE_OPERAND(access, 0)) {
		if (TREE_CODE(access) == ARRAY_REF)
			continue;
		if (TREE_CODE(access) != COMPONENT_REF)
			break;
		tree field = TREE_OPERAND(access, 1);

		path = qualified(TYPE_MAIN_VARIANT(DECL_CONTEXT(field))) + "@" +
		       std::to_string(int_byte_position(field)) + (path.empty() ? "" : "|") + path;
	}
	return path;
}

static void write_paths(FILE *assembly, rtx_insn *instruction, rtx *, int)
{
	subrtx_iterator::array_type array;
	std::string paths;

	FOR_EACH_SUBRTX(part, array, PATTERN(instruction), ALL)
	{
		std::string path = *part && MEM_P(*part) ? path_of(MEM_EXPR(*part)) : "";

		if (paths.find(path) == std::string::npos)
			paths += (paths.empty() ? "" : ";") + path;
	}
	if (!paths.empty())
		fprintf(assembly, "\t#path %s\n", paths.c_str());
}

int plugin_init(plugin_name_args *, plugin_gcc_version *)
{
	targetm.asm_out.final_postscan_insn = write_paths;
	return 0;
}
