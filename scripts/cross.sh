# shellcheck shell=bash
# Builds for other targets. It is sourced, in the top folder, by check-targets and check-windows.

# conda-forge has this version's standard library for aarch64 and wasm32.
FALLBACK_VERSION=1.93.1
CACHE=${SAMESTEP_CROSS_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/samestep}
FALLBACK=$CACHE/rust-$FALLBACK_VERSION
PROFILE=${SAMESTEP_CROSS_PROFILE:-golden}
BUILDS=${CARGO_TARGET_DIR:-target}/cross
mkdir -p "$BUILDS"
# Every target embeds the same JavaScript engine, which is compiled once.
export SAMESTEP_JS_CACHE=${SAMESTEP_JS_CACHE:-$(realpath "$BUILDS")/javascript-engine}

require() {
    command -v "$1" >/dev/null || { echo "error: $1 is missing; install $2" >&2; exit 2; }
}

has_std() {
    compgen -G "$(rustc --print target-libdir --target "$1")/libstd-*.rlib" >/dev/null
}

# A target that rustup could not fetch once is not waited for again.
rustup_provides() {
    has_std "$1" && return
    [[ ! -e $CACHE/no-rustup-$1 ]] && command -v rustup >/dev/null &&
        timeout "${SAMESTEP_RUSTUP_SECONDS:-20}" rustup target add "$1" && has_std "$1"
}

# Switches this shell to conda-forge's compiler, with the package $1.
use_fallback() {
    if ! compgen -G "$FALLBACK/conda-meta/$1-$FALLBACK_VERSION-*.json" >/dev/null; then
        require micromamba "it, or make \`rustup target add\` work"
        local action=create
        [[ -d $FALLBACK/conda-meta ]] && action=install
        micromamba "$action" --yes --quiet --prefix "$FALLBACK" --override-channels \
            --channel conda-forge "rust=$FALLBACK_VERSION" "$1=$FALLBACK_VERSION"
    fi
    export RUSTC=$FALLBACK/bin/rustc CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=cc
    cargo=("$FALLBACK/bin/cargo")
    BUILDS+=-$FALLBACK_VERSION
}

# conda-forge has no standard library for MinGW, so Cargo builds one.
use_mingw_std_from_source() {
    use_fallback rust-src
    export RUSTC_BOOTSTRAP=1
    cargo+=("-Zbuild-std=std,panic_unwind")
    # Cargo does not build the start-up objects, which have work to do only on 32-bit Windows.
    local object folder=$FALLBACK/lib/rustlib/x86_64-pc-windows-gnu/lib
    mkdir -p "$folder"
    for object in rsbegin rsend; do
        x86_64-w64-mingw32-gcc -c -x c /dev/null -o "$folder/$object.o"
    done
}

# Builds for the triple $1 with Cargo's further arguments, and sets `built` to the results' folder.
cross_build() {
    local cargo=(cargo) BUILDS=$BUILDS
    if ! rustup_provides "$1"; then
        if [[ $1 == *-windows-gnu ]]; then use_mingw_std_from_source; else use_fallback "rust-std-$1"; fi
        touch "$CACHE/no-rustup-$1"
    fi
    echo "$1, $("${RUSTC:-rustc}" --version)"
    "${cargo[@]}" build --quiet --locked --profile "$PROFILE" --target-dir "$BUILDS" --target "$@"
    built=$BUILDS/$1/$PROFILE
}

# Builds Cargo's targets $@ for Windows, and makes `wine` ready to run them. The selection and the
# profile are always the same, so that the golden matches and the C++ tests share every library.
build_for_wine() {
    require x86_64-w64-mingw32-g++ g++-mingw-w64-x86-64-posix
    require wine "wine and wine64"
    local name options=(--package=samestep-{golden,runtime,tools,tools-bridge})
    for name in ffi lockstep tools tools-bridge javascript; do
        options+=("--config=profile.golden.package.samestep-$name.opt-level=0")
    done
    # The libraries turn a panic into an error.
    options+=("--config=profile.$PROFILE.panic='unwind'")
    cross_build x86_64-pc-windows-gnu "${options[@]}" "$@"
    x86_64-w64-mingw32-gcc -shared tests/golden/runners/bcryptprimitives.c -ladvapi32 \
        -o "$built/bcryptprimitives.dll"
    mkdir -p "$CACHE"
    export WINEPREFIX=$CACHE/wine WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml="
    WINEPATH="$(realpath "$built");$(dirname "$(x86_64-w64-mingw32-g++ -print-file-name=libstdc++-6.dll)")"
    WINEPATH+=";$(dirname "$(x86_64-w64-mingw32-g++ -print-file-name=libwinpthread-1.dll)")"
    export WINEPATH
}
