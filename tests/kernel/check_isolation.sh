#!/usr/bin/env bash
# Fails if a kernel object defines a function that is not particular to its instruction set. The linker could hand
# that copy to the rest of the program, which would then crash on an older processor.
set -euo pipefail

symbols=$(nm --defined-only "${@:2}")
mangled_namespace=9hoarfrost${#1}$1
grep -q "$mangled_namespace" <<<"$symbols"
! grep ' [WT] ' <<<"$symbols" | grep -v "$mangled_namespace"
