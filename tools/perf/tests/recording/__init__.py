# SPDX-License-Identifier: GPL-2.0-only
"""Tests of reading recordings. The shell tests named recording-* run them, in an empty folder."""
