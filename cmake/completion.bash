# The program knows its own flags, so this never goes out of date.
# shellcheck source=/dev/null
source <(e2lab completion bash)
