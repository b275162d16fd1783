# SPDX-License-Identifier: GPL-2.0-only
"""What scripts/accuracy and scripts/bench are made of."""
