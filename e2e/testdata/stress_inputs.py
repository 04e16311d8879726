#!/usr/bin/env python3
"""Write oversized, pathological and oddly saved Terraform inputs, one folder per case.

    stress-inputs DIR                  every case at its default size (about 70 MB)
    stress-inputs DIR parens=500 fifo  only these; =N overrides the size
    stress-inputs --list

Many cases crash or hang a program that reads them, on purpose. Run it under a
cap, such as (ulimit -v 4000000; timeout 20 PROGRAM). DIR/<case> must not exist.
"""

import os
import sys
from pathlib import Path

CASES = {}  # name -> (default size, function of the size that returns {path: content})


class Link(str):
    """A symbolic link to this target."""


class Unreadable(str):
    """A file with this text and mode 000."""


FIFO = object()


def case(name, size, make):
    CASES[name] = (size, make)


def local(name, size, expr):
    """A case that is a single local value, used by an output so that tools evaluate it."""
    case(name, size, lambda n: {"main.tf": module(["x = " + expr(n)], "local.x")})


def module(local_lines, value):
    body = "".join(f"  {line}\n" for line in local_lines)
    return f'locals {{\n{body}}}\nresource "terraform_data" "r" {{\n  input = {value}\n}}\n'


def nest(before, middle, after):
    return lambda n: before * n + middle + after * n


def heredoc(text, opener="<<"):
    return f"{opener}EOT\n{text}\nEOT"


def items(fmt, n, sep=", "):
    return sep.join(fmt.replace("@", str(i)) for i in range(n))


# Depth: recursion in the parser, or in whatever walks the tree afterwards.
local("parens", 200_000, nest("(", "1", ")"))
local("parens-unclosed", 200_000, nest("(", "1", ""))
local("brackets", 200_000, nest("[", "1", "]"))
local("objects", 200_000, nest("{a=", "1", "}"))
local("calls", 200_000, nest("abs(", "1", ")"))
local("index-nest", 200_000, nest("v[", "0", "]"))
local("for-nest", 200_000, nest("[for x in [1] : ", "x", "]"))
local("quotes", 200_000, nest('"${', "1", '}"'))
local("unary-not", 1_000_000, nest("!", "true", ""))
local("unary-minus", 1_000_000, nest("-", "1", ""))
local("cond-chain", 500_000, nest("false?1:", "0", ""))
local("binary-chain", 1_000_000, nest("1+", "1", ""))
local("attr-chain", 1_000_000, lambda n: "v" + ".a" * n)
local("index-chain", 500_000, lambda n: "v" + "[v]" * n)
local("splat-chain", 500_000, lambda n: "[1]" + "[*]" * n)
local("if-nest", 300_000, lambda n: '"' + nest("%{if true}", "x", "%{endif}")(n) + '"')
local("if-flat", 50_000, lambda n: '"' + "%{if true}x%{endif}" * n + '"')
case("blocks", 500_000, lambda n: {"main.tf": nest("b {\n", "", "}\n")(n)})
case(
    "json-arrays",
    2_000_000,
    lambda n: {"main.tf.json": '{"locals":{"x":' + nest("[", "1", "]")(n) + "}}"},
)
case(
    "json-objects",
    1_000_000,
    lambda n: {"main.tf.json": '{"locals":{"x":' + nest('{"a":', "1", "}")(n) + "}}"},
)
case(
    "json-string-parens",
    200_000,
    lambda n: {"main.tf.json": '{"locals":{"x":"${' + nest("(", "1", ")")(n) + '}"}}'},
)
case(
    "tpl-parens",
    200_000,
    lambda n: {
        "main.tf": module([], 'templatefile("${path.module}/t.tftpl", {})'),
        "t.tftpl": "${" + nest("(", "1", ")")(n) + "}",
    },
)

# Size: flat input that is merely large.
LINE = "echo this is one ordinary line of a script"
local("long-string", 4_000_000, lambda n: '"' + "a" * n + '"')
local("long-list", 500_000, lambda n: "[" + "1," * n + "]")
local("heredoc", 40_000, lambda n: heredoc("\n".join([LINE] * n)))
local(
    "heredoc-indented", 40_000, lambda n: heredoc("\n".join(["  " + LINE] * n), "<<-")
)
local(
    "heredoc-directive",
    40_000,
    lambda n: heredoc("\n".join(["%{if true}", *[LINE] * n, "%{endif}"])),
)
local("heredoc-rare", 40_000, lambda n: heredoc("\n".join(["$$${a}", *[LINE] * n])))
local("heredoc-blank", 200_000, lambda n: heredoc("\n" * n))
local("dollars", 200_000, lambda n: '"' + "$a" * n + '"')
case(
    "tpl-lines",
    40_000,
    lambda n: {
        "main.tf": module([], 'templatefile("${path.module}/t.tftpl", {})'),
        "t.tftpl": (LINE + "\n") * n,
    },
)
case(
    "tiny-blocks",
    100_000,
    lambda n: {"main.tf": items('resource "terraform_data" "r@" {}\n', n, "")},
)
case(
    "many-locals",
    100_000,
    lambda n: {"main.tf": module([f"a{i} = {i}" for i in range(n)], "1")},
)
case("newlines", 4_000_000, lambda n: {"main.tf": "\n" * n})
case("bad-chars", 1_000_000, lambda n: {"main.tf": "@" * n})
case("open-comments", 100_000, lambda n: {"main.tf": "/* " * n})
case(
    "json-wide",
    200_000,
    lambda n: {"main.tf.json": '{"locals":{' + items('"a@":"v"', n, ",") + "}}"},
)

# Values: a few bytes of source, a great deal of work.
local("number-digits", 2_000_000, lambda n: "9" * n)
local("number-to-string", 999_999_999, lambda n: f'"n${{1e{n}}}"')
local("number-to-string-finite", 100_000_000, lambda n: f'"n${{1e{n}}}"')
local("number-tiny", 1_000_000, lambda n: f'"n${{1e-{n}}}"')
local("number-equals", 1_000_000, lambda n: f"1e-{n} == 2e-{n}")
local("number-in-set", 100_000_000, lambda n: f"toset([1e{n}])")
local("range", 1_000_000, lambda n: f"range({n})")
local(
    "for-product",
    3,
    lambda n: "length(" + nest("[for x in range(1000) : ", "x", "]")(n) + ")",
)
local("for-cond-nest", 40, nest("[for x in [1] : x if [] != ", "[1]", "]"))
local(
    "setproduct",
    8,
    lambda n: "length(setproduct(" + ", ".join(["range(10)"] * n) + "))",
)
local("format-width", 2_000_000_000, lambda n: f'format("%{n}s", "a")')
local("indent-width", 5_000_000_000, lambda n: f'indent({n}, "a\\nb")')
local(
    "toset-strings",
    20_000,
    lambda n: "length([for x in toset([" + items('"s@"', n) + "]) : x])",
)
local(
    "toset-objects",
    5_000,
    lambda n: (
        "length([for x in toset([" + items('{name = "s@", port = @}', n) + "]) : x])"
    ),
)
local(
    "tolist-objects",
    5_000,
    lambda n: (
        "length([for x in tolist([" + items('{name = "s@", port = @}', n) + "]) : x])"
    ),
)
local("distinct", 10_000, lambda n: "length(distinct([" + items('"s@"', n) + "]))")
local("cond-tuple", 20_000, lambda n: "length(true ? [" + items('"s@"', n) + "] : [])")


def chain(name, size, first, step):
    """Locals l0..lN, each made from the one before it (@ in step)."""
    case(
        name,
        size,
        lambda n: {
            "main.tf": module(
                [f"l0 = {first}"]
                + [f"l{i + 1} = " + step.replace("@", f"local.l{i}") for i in range(n)],
                f"length(local.l{n})",
            )
        },
    )


chain("double-string", 40, '"a"', '"${@}${@}"')
chain("double-concat", 40, '["a"]', "concat(@, @)")
chain("double-shared", 40, '["a"]', "[@, @]")
chain("double-refs", 40, '"a"', '@ == @ ? "a" : "b"')
chain("local-chain", 100_000, '"a"', "@")


def calls(*sources):
    return "".join(
        f'module "m{i}" {{\n  source = "{s}"\n}}\n' for i, s in enumerate(sources)
    )


case(
    "local-cycle",
    0,
    lambda n: {"main.tf": module(["a = local.b", "b = local.a"], "local.a")},
)
case("module-self", 0, lambda n: {"main.tf": calls("./")})
case(
    "module-cycle",
    0,
    lambda n: {
        "main.tf": calls("./a"),
        "a/main.tf": calls("../b"),
        "b/main.tf": calls("../a"),
    },
)
case(
    "module-link-cycle", 0, lambda n: {"main.tf": calls("./again"), "again": Link(".")}
)
case(
    "module-fanout",
    30,
    lambda n: {
        "main.tf": calls("./d0"),
        f"d{n}/main.tf": module([], "1"),
        **{f"d{i}/main.tf": calls(*[f"../d{i + 1}"] * 2) for i in range(n)},
    },
)
case(
    "huge-count",
    1_000_000_000,
    lambda n: {"main.tf": f'resource "terraform_data" "r" {{\n  count = {n}\n}}\n'},
)

# Saving: one small valid module, as editors and shells leave it. Its variable is
# unused, so a linter that read the file has something to say.
GOOD = 'variable "unused" {\n  type    = string\n  default = "a"\n}\n'
WITH_HEREDOC = GOOD + "locals {\n  s = <<EOT\nhello\nEOT\n}\n"
GOOD_JSON = '{"variable": {"unused": {"type": "string", "default": "a"}}}\n'
BOM = "\ufeff"
for name, files in {
    "plain": {"main.tf": GOOD},
    "bom": {"main.tf": BOM + GOOD},
    "bom-json": {"main.tf.json": BOM + GOOD_JSON},
    "bom-midfile": {"main.tf": "# joined with cat\n" + BOM + GOOD},
    "crlf": {"main.tf": WITH_HEREDOC.replace("\n", "\r\n")},
    "lone-cr": {"main.tf": GOOD.replace("\n", "\r")},
    "lone-cr-comment": {"main.tf": ("# header\n" + GOOD).replace("\n", "\r")},
    "utf16": {"main.tf": (BOM + GOOD.replace("\n", "\r\n")).encode("utf-16-le")},
    "latin1-comment": {"main.tf": ("# café crème\n" + GOOD).encode("latin-1")},
    "latin1-comment-eol": {"main.tf": ("# café\n" + GOOD).encode("latin-1")},
    "latin1-string": {"main.tf": GOOD.replace('"a"', '"café"').encode("latin-1")},
    "no-final-newline": {"main.tf": GOOD.rstrip()},
    "no-final-newline-heredoc": {
        "main.tf": GOOD,
        "terraform.tfvars": "unused = <<EOT\nhello\nEOT",
    },
    "tabs": {
        "main.tf": GOOD.replace("  type", "\ttype").replace("  default", "\tdefault")
    },
    "wide-chars": {
        "main.tf": 'locals {\n  a = ["日本e\u0301👩\u200d👩\u200d👧", "${local.b}"]\n  b = 1\n}\n'
        + GOOD
    },
    "curly-quotes": {"main.tf": GOOD.replace('"a"', "“a”")},
    "nbsp": {"main.tf": GOOD.replace("  type", "\u00a0\u00a0type")},
    "merge-conflict": {
        "main.tf": GOOD.replace(
            '  default = "a"\n',
            '<<<<<<< HEAD\n  default = "a"\n=======\n  default = "b"\n>>>>>>> topic\n',
        )
    },
    "empty": {"main.tf": ""},
    "empty-json": {"main.tf.json": ""},
    "upper-case": {"MAIN.TF": GOOD + "not valid ("},
    "backups": {
        "main.tf": GOOD,
        ".#main.tf": Link("user@host.1234"),
        **{
            f: "not valid ("
            for f in (
                "main.tf~",
                "#main.tf#",
                ".main.tf.swp",
                "main.tf.bak",
                "main.tf.orig",
                "._main.tf",
                ".hidden.tf",
            )
        },
    },
    "copy": {"main.tf": GOOD, "main copy.tf": GOOD},
    "tofu-twin": {"main.tf": "not valid (", "main.tofu": GOOD},
    "symlink": {"shared/real.txt": GOOD, "main.tf": Link("shared/real.txt")},
    "symlink-dangling": {"main.tf": GOOD, "x.tf": Link("gone")},
    "symlink-loop": {"main.tf": GOOD, "x.tf": Link("y.tf"), "y.tf": Link("x.tf")},
    "symlink-dir-loop": {"main.tf": GOOD, "again": Link(".")},
    "symlink-as-text": {"main.tf": GOOD, "x.tf": "../shared/x.tf"},
    "dir-named-tf": {"main.tf": GOOD, "x.tf/note.txt": ""},
    "fifo": {"main.tf": GOOD, "x.tf": FIFO},
    "unreadable": {"main.tf": GOOD, "x.tf": Unreadable("# private\n")},
}.items():
    case("save-" + name, 0, lambda n, files=files: files)


def write(folder, name, size=None):
    default, make = CASES[name]
    folder.mkdir(parents=True)
    for rel, content in make(default if size is None else size).items():
        path = folder / rel
        path.parent.mkdir(parents=True, exist_ok=True)
        if content is FIFO:
            os.mkfifo(path)
        elif isinstance(content, Link):
            path.symlink_to(content)
        else:
            path.write_bytes(
                content if isinstance(content, bytes) else content.encode()
            )
            if isinstance(content, Unreadable):
                path.chmod(0)


def main(args):
    if args == ["--list"]:
        for name, (size, _) in CASES.items():
            print(name, size or "")
        return
    if not args or args[0].startswith("-"):
        sys.exit(__doc__)
    for spec in args[1:] or CASES:
        name, _, size = spec.partition("=")
        if name not in CASES:
            sys.exit(f"no case named {name}; try --list")
        folder = Path(args[0]) / name
        if folder.exists():
            sys.exit(f"{folder} exists already")
        write(folder, name, int(size) if size else None)


if __name__ == "__main__":
    main(sys.argv[1:])
