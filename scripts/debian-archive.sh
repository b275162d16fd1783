# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# For scripts that fetch from Debian's archive what is not to be installed.

# private_apt STATE_FOLDER TOOL ARGUMENT...: leaves the machine's own package lists alone.
private_apt() {
	"$2" -qq -o "Dir::Etc::sourcelist=$1/sources.list" -o Dir::Etc::sourceparts=- \
		-o "Dir::State::lists=$1/lists" -o "Dir::Cache=$1" -o "APT::Sandbox::User=$(id -un)" \
		"${@:3}"
}

# start_apt STATE_FOLDER deb|deb-src RELEASE: with the mirror that this machine uses.
start_apt() {
	local keyring=/usr/share/keyrings/debian-archive-keyring.gpg

	mkdir -p "$1/lists/partial"
	apt-get indextargets --format "$2 [signed-by=$keyring] \$(REPO_URI) $3 main" \
		'Release: bookworm' 'Origin: Debian' | sort -u >"$1/sources.list"
	if [ ! -s "$1/sources.list" ]; then
		echo "apt has no package list for Debian 12 (bookworm): run apt-get update" >&2
		exit 1
	fi
	private_apt "$1" apt-get update
}
