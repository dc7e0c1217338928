"""Translates a PTX kernel into C, an instruction a line, so that the CUDA double runs the real text.

It knows only the instructions in the table, as the PTX ISA defines them, and refuses any other.
"""

import json
import re
import sys

TYPES = {"pred": "bool", "u32": "uint32_t", "u64": "uint64_t"}
SPECIAL = {"%tid.x": "at.thread", "%ntid.x": "at.threads", "%ctaid.x": "at.block", "%nctaid.x": "at.blocks"}
INSTRUCTIONS = {
    "ld.param.u64": "{0} = parameters[{1}]",
    "cvta.to.global.u64": "{0} = {1}",
    "cvt.u64.u32": "{0} = {1}",
    "mov.u32": "{0} = {1}",
    "mov.u64": "{0} = {1}",
    "add.u64": "{0} = {1} + {2}",
    "sub.u64": "{0} = {1} - {2}",
    "rem.u64": "{0} = {1} % {2}",
    "mul.wide.u32": "{0} = (uint64_t){1} * {2}",
    "mad.wide.u32": "{0} = (uint64_t){1} * {2} + {3}",
    "mad.lo.u64": "{0} = {1} * {2} + {3}",
    "setp.eq.u64": "{0} = {1} == {2}",
    "setp.lt.u64": "{0} = {1} < {2}",
    "setp.gt.u64": "{0} = {1} > {2}",
    "setp.ge.u64": "{0} = {1} >= {2}",
    "atom.global.min.u64": "{{ uint64_t *it = reach({1}, 8); {0} = *it; *it = {2} < *it ? {2} : *it; }}",
    "bra": "goto {0}",
    "ret": "return",
    **{f"ld.global.u{n}": f"{{0}} = *(uint{n}_t *)reach({{1}}, {n // 8})" for n in (8, 16, 32, 64)},
}


def operand(text):
    return SPECIAL.get(text) or text.strip("[]").replace("%", "r_")


def statement(text):
    label, guard, name, rest = re.fullmatch(r"(\w+:)?\s*(?:@(\S+) )?(\S+) ?(.*)", text).groups("")
    if name == ".reg":
        kind, names = rest.split(" ", 1)
        return f"__attribute__((unused)) {TYPES[kind[1:]]} " + ", ".join(operand(one) + " = 0" for one in names.split(", ")) + ";"
    code = INSTRUCTIONS[name].format(*map(operand, rest.split(", ")))
    return f"{label} {f'if ({operand(guard)}) ' if guard else ''}{code};"


source = open(sys.argv[1], encoding="ascii").read()
name, parameters, body = re.search(r"\.entry (\w+)\((.*?)\)\s*{(.*)}", re.sub("//.*", "", source), re.S).groups()
names = re.findall(r"\.param \.u64 (\w+)", parameters)
print('#include "kernel.h"')
print("enum {", ", ".join(names), "};")
print("static void run(const uint64_t *parameters, struct position at) {")
for text in body.split(";")[:-1]:
    print(statement(" ".join(text.split())))
print("}")
print(f'const struct kernel {name}_kernel = {{"{name}", {json.dumps(source)}, {len(names)}, run}};')
