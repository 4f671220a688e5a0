# Checks the commit $2 of the current repository out in the new folder $1.
#
# A worktree would share the user's configuration, hooks and refs, which builds often change. This
# is a repository of its own that only reads the user's objects and configuration.
set -eu
tree=$1 commit=$2
theirs=$(git rev-parse --path-format=absolute --git-common-dir)
format=$(git rev-parse --show-object-format)

git init --quiet --template= --object-format="$format" "$tree"
cd "$tree"
mkdir .git/hooks
printf '%s\n' "$theirs/objects" >.git/objects/info/alternates
[ ! -f "$theirs/shallow" ] || cp "$theirs/shallow" .git/shallow
git --git-dir="$theirs" for-each-ref --format='create %(refname) %(objectname)' >.git/their-refs
git update-ref --stdin <.git/their-refs

# Their remotes and credentials serve submodules and partial clones. What follows overrides them.
git config include.path "$theirs/config"
printf '[core]\n\tbare = false\n\tsparseCheckout = false\n' >>.git/config
git config core.hooksPath "$tree/.git/hooks"
[ ! -d "$theirs/lfs" ] || git config lfs.storage "$theirs/lfs"
git checkout --quiet --detach "$commit"
