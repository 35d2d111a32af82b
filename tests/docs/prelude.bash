# shellcheck shell=bash
# What stands before a page's commands. $CHECKOUT is the source tree.
set -Eeuo pipefail

# The last frame of the stack is the `source` of a block, so the one before it has the page's line.
report() { [ ${#BASH_LINENO[@]} -lt 2 ] || echo "line ${BASH_LINENO[-2]} failed" >&2; }
trap report ERR

# CI has make's targets to run for their own sake, so here they need only exist.
make() { command make -C "$CHECKOUT" --dry-run "$@" >/dev/null; }

# The viewer goes on until it is interrupted, which it is as soon as it has printed its address.
throng() {
    if [ "${1:-}" != view ]; then
        command throng "$@"
        return
    fi
    local address process status=0
    mkfifo .address
    BROWSER=true "$(type -P throng)" "$@" >.address &
    process=$!
    read -r address <.address || true
    rm .address
    [ -z "$address" ] || kill "$process"
    wait "$process" || status=$?
    [[ $address == http://* && $status == 143 ]]
}

build/throng() { throng "$@"; }
