#!/usr/bin/env bash
# Installs mashgym in each documented way, outside the checkout, and runs its main job.
# The archive and wheel come from dist/ (run release/build.sh first); the git routes from HEAD.
# Usage: release/check.sh [archive] [wheel] [go] [pip]
set -euo pipefail

repository=$(cd "$(dirname "$0")/.." && pwd)
module=github.com/mashgym/mashgym
python=${PYTHON:-python3}
scratch=$(mktemp -d)
trap 'chmod -R u+w "$scratch"; rm -rf "$scratch"' EXIT
unset MASHGYM_SERVER PYTHONPATH

# Trains against the installed server, with nothing on the path, and plays the saved policy.
run_commands() (
	bin=$1
	"$bin/envserver" --version
	"$bin/agent" --version
	mkfifo greeting
	PATH='' "$bin/envserver" --listen 127.0.0.1:0 --log-level warn >greeting &
	trap 'kill $!' EXIT
	read -r _ _ url <greeting
	PATH='' "$bin/agent" train --server "$url" --out policy.json --json
	PATH='' "$bin/agent" eval --policy policy.json --json | "$python" -c '
import json, sys
rate = json.load(sys.stdin)["success_rate"]
assert rate > 0.5, f"the trained policy succeeds in only {rate:.0%} of episodes"'
)

# Follows the teacher through an episode, with nothing but the virtual environment on the path.
run_python() {
	PATH=$PWD/venv/bin venv/bin/envserver --version
	PATH=$PWD/venv/bin venv/bin/python -c '
import gymnasium, mashgym
env = gymnasium.make("mashgym/BlueThenRed-v0", teacher=True)
_, info = env.reset(seed=1)
terminated = truncated = False
while not (terminated or truncated):
    _, _, terminated, truncated, info = env.step(info["teacher_action"])
assert info["success"]'
}

check_archive() {
	tar -xzf "$repository"/dist/mashgym_*_"$(go env GOOS)_$(go env GOARCH)".tar.gz --strip-components 1
	run_commands "$PWD"
}

check_wheel() {
	"$python" -m venv venv
	venv/bin/pip download --quiet --no-index --find-links "$repository/dist" --no-deps mashgym
	PATH=$PWD/venv/bin venv/bin/pip install --quiet ./mashgym-*.whl
	run_python
}

check_go() {
	# A module cache of its own keeps this unpublished module out of the user's.
	GOPROXY="file://$(go env GOMODCACHE)/cache/download,$(go env GOPROXY)" GOMODCACHE=$PWD/modules \
		GOBIN=$PWD GOPRIVATE=$module \
		GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="url.file://$repository.insteadOf" GIT_CONFIG_VALUE_0="https://$module" \
		go install -trimpath "$module/cmd/...@$(git -C "$repository" rev-parse HEAD)"
	run_commands "$PWD"
}

check_pip() {
	"$python" -m venv venv
	venv/bin/pip install --quiet "git+file://$repository#subdirectory=python"
	run_python
}

[ $# -gt 0 ] || set -- archive wheel go pip
for route; do
	echo "== $route"
	mkdir "$scratch/$route"
	cd "$scratch/$route"
	"check_$route"
done
echo "installed and ran: $*"
