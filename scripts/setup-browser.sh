# shellcheck shell=bash disable=SC2154
# The part of scripts/setup that installs a browser and a chromedriver of its major version.
#
# Debian packages both. Ubuntu's packages only install a snap, and Ubuntu lets no downloaded Chromium
# start its sandbox. Homebrew has disabled its chromedriver. So those two systems get Google Chrome,
# and the driver that Google builds for it.
#
# The functions are called as conditions, where `set -e` is off, so each step checks its own status.

# The tests keep their own /etc and /Applications under this folder.
system_root=${PLANLAB_SYSTEM_ROOT:-}

install_browser() {
  if [ "$(uname)" = Darwin ]; then
    { browser_version >/dev/null || install_chrome_with_homebrew; } && install_matching_driver
  elif grep -Eqs '^ID(_LIKE)?=.*ubuntu' "$system_root/etc/os-release"; then
    { browser_version >/dev/null || install_chrome_on_ubuntu; } && install_matching_driver
  elif ! browser_version >/dev/null || ! has chromedriver; then
    install_packages chromium chromium-driver
  fi
}

# Prints the version of the first browser that runs and is no snap.
browser_version() {
  local browser text
  for browser in google-chrome google-chrome-stable \
    "$system_root/Applications/Google Chrome.app/Contents/MacOS/Google Chrome" \
    chromium chromium-browser chrome "$system_root/Applications/Chromium.app/Contents/MacOS/Chromium"; do
    text=$("$browser" --version 2>/dev/null) || continue
    if [[ $text != *snap* && $text =~ [0-9]+(\.[0-9]+)+ ]]; then
      echo "${BASH_REMATCH[0]}"
      return
    fi
  done
  return 1
}

download() {
  curl --fail --silent --show-error --location --connect-timeout 20 "$@"
}

install_download_tools() {
  { has curl && has unzip; } || install_packages curl ca-certificates unzip
}

install_chrome_with_homebrew() {
  if ! has brew; then
    say "Google Chrome is missing. Install it from https://www.google.com/chrome, and run this again."
    return 1
  fi
  say "installing Google Chrome"
  brew install --cask google-chrome
}

install_chrome_on_ubuntu() {
  local package url folder status=0
  package=google-chrome-stable_current_$(dpkg --print-architecture).deb
  url=https://dl.google.com/linux/direct/$package
  if ! can_install_packages; then
    say "Google Chrome is missing, and installing it takes root. Run these, and then this again:"
    printf '\n    curl -fLO %s\n    sudo apt-get update && sudo apt-get install -y ./%s\n\n' "$url" "$package"
    return 1
  fi
  install_download_tools || return
  folder=$(mktemp -d) || return
  # apt reads the file as a user of its own.
  chmod 755 "$folder"
  say "downloading $url"
  { download --output "$folder/$package" "$url" && install_packages "$folder/$package"; } || status=1
  rm -rf "$folder"
  return "$status"
}

has_driver_for() {
  [[ $(version_of chromedriver) == "$1".* ]]
}

driver_platform() {
  case "$(uname) $(uname -m)" in
    "Darwin arm64") echo mac-arm64 ;;
    Darwin*) echo mac-x64 ;;
    "Linux aarch64") echo linux-arm64 ;;
    *) echo linux64 ;;
  esac
}

# Chrome updates itself, so this also replaces a driver that it installed for an earlier version.
install_matching_driver() {
  local browser major drivers=$cache/chromedriver
  browser=$(browser_version) || { say "Google Chrome was installed, but does not run."; return 1; }
  major=${browser%%.*}
  if has_driver_for "$major"; then return; fi

  local driver
  driver=$drivers/$major/chromedriver
  [ -x "$driver" ] || download_driver "$major" "$drivers/$major" || {
    say "could not get chromedriver $major. Put it on PATH from https://googlechromelabs.github.io/chrome-for-testing"
    return 1
  }

  # Cargo's folder needs no root, and is on PATH for a planlab that `cargo install` put there.
  local bin=${CARGO_HOME:-$HOME/.cargo}/bin
  if [[ ! -e $bin/chromedriver || $(readlink "$bin/chromedriver") == "$drivers"/* ]]; then
    mkdir -p "$bin" && ln -sf "$driver" "$bin/chromedriver"
  fi
  hash -r
  has_driver_for "$major" || {
    say "the browser needs chromedriver $major. Put ${driver%/*} first on PATH, or give planlab --chromedriver $driver"
    return 1
  }
}

# Takes a major version, and the folder to put its driver in.
download_driver() {
  local major=$1 folder=$2 version platform
  install_download_tools || return
  version=$(download "https://googlechromelabs.github.io/chrome-for-testing/LATEST_RELEASE_$major") || return
  platform=$(driver_platform)
  say "installing chromedriver $version in $folder"
  # The folder gets its name last, so that a download that was cut short is never taken for a driver.
  rm -rf "$folder" "$folder.part" && mkdir -p "$folder.part" &&
    download --output "$folder.part/driver.zip" \
      "https://storage.googleapis.com/chrome-for-testing-public/$version/$platform/chromedriver-$platform.zip" &&
    unzip -q -j "$folder.part/driver.zip" -d "$folder.part" &&
    rm "$folder.part/driver.zip" && mv "$folder.part" "$folder"
}
