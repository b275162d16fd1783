#!/bin/bash
# Binaries and debug info come from a debuginfod server, only when one is named, or it is said to have failed
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$(dirname "$0")/lib/shop.sh"
require gcc

build_shop gcc -g -O2
record_shop
id=$(by_build_id shop | tr -d /)

# The protocol is plain HTTP. debuginfod itself would listen on every address, not only loopback.
mkdir -p "served/buildid/$id"
objcopy --only-keep-debug shop "served/buildid/$id/debuginfo"
strip shop
cp shop stripped
cp shop "served/buildid/$id/executable"
coproc server { exec python3 -u -m http.server --bind 127.0.0.1 --directory served 0 2>requests; }
# shellcheck disable=SC2154 # coproc sets it
stop_server() { kill "$server_PID" && { wait || true; }; }
cleanup() { [ ! -v server_PID ] || stop_server; }
read -r _ _ _ _ _ port _ <&"${server[0]}"

expect_refusal 'shop: no debug info'
expect_no_match GET requests

export DEBUGINFOD_URLS=http://127.0.0.1:$port no_proxy=127.0.0.1
expect_fields
expect_match "GET /buildid/$id/debuginfo" requests
expect_no_match executable requests

rm shop
expect_fields
expect_match "GET /buildid/$id/executable" requests

rm -r served/buildid "$DEBUGINFOD_CACHE_PATH"
expect_refusal 'shop: no such file'
expect_no_match debuginfod err

echo "a server that fails may have the file, and is asked again the next time"
stop_server
coproc server {
	exec python3 -uc '
from http.server import BaseHTTPRequestHandler, HTTPServer
class Failing(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_error(503)
server = HTTPServer(("127.0.0.1", 0), Failing)
print(server.server_port)
server.serve_forever()' 2>requests
}
read -r port <&"${server[0]}"
DEBUGINFOD_URLS=http://127.0.0.1:$port
rm -r "$DEBUGINFOD_CACHE_PATH"
expect_refusal 'shop: no such file.*debuginfod failed .*503'
cp stripped shop
for _ in 1 2; do
	expect_refusal 'shop: no debug info on this machine.*debuginfod failed .*503'
	expect_no_match ' -g' err
done

echo "a server that is down"
stop_server
expect_refusal 'debuginfod failed .*connect'
