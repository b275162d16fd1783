#!/bin/bash
# A browser draws the --html page to scale, legibly, in light and dark
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$TESTS/shell/lib/annotate.sh"

require chromium
generate_fields
annotate --html page.html

# The page forbids scripts, so measure a copy without that rule.
{
	grep -v Content-Security-Policy page.html
	printf '<script>%s</script>\n' "$(cat "$FIXTURES/measure-page.js")"
} >measured.html

flags=(--headless --no-first-run --disable-{gpu,quic,sync,background-networking,component-update})
# Its sandbox refuses to run as root.
((EUID)) || flags+=(--no-sandbox)

measure() {
	chromium "${flags[@]}" --user-data-dir="$PWD/browser" --dump-dom "$@" \
		"file://$PWD/measured.html" 2>err | sed -n 's/.*<title>\(.*\)<\/title>.*/\1/p'
}
drawn='next 0+8, count 56+4, legible, fits'
expect_equal "light, $drawn" "$(measure --window-size=1200,900)"
expect_equal "dark, $drawn" "$(measure --window-size=500,900 --blink-settings=preferredColorScheme=0)"
