# SPDX-License-Identifier: GPL-2.0-only
"""Branch traces made with no trace hardware: run a program, then encode what it did.

    run_x86, run_arm64   a program -> a flow: each instruction, with its true call stack
    pt, etm              a flow -> packets
    container            packets and sideband records -> perf.data

Tests edit a flow before it is encoded, to add exceptions, context switches and gaps.
"""
