#!/usr/bin/env bash
# Fails if a kernel object defines a function that is not particular to its instruction set. The linker could hand
# that copy to the rest of the program, which would then crash on an older processor.
set -euo pipefail

symbols=$(nm --demangle --defined-only "$2")
grep -q "hoarfrost::$1::" <<<"$symbols"
! grep ' [WT] ' <<<"$symbols" | grep -v "hoarfrost::$1::"
