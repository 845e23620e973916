# Source this in bash or zsh: `spack` then knows hpcml's recipes, configuration and environments.

if [ -n "${ZSH_VERSION:-}" ]; then
    eval '_hpcml_file=${(%):-%x}'
elif [ -n "${BASH_VERSION:-}" ]; then
    _hpcml_file=${BASH_SOURCE[0]}
    if ! (return 0 2> /dev/null); then
        echo "hpcml: this file must be sourced: source $0" >&2
        exit 1
    fi
else
    echo "hpcml: setup-env.sh needs bash or zsh." >&2
    return 1
fi
if _hpcml_code=$("$(dirname "$(readlink -f "$_hpcml_file")")/bin/hpcml" shell); then
    eval "unset _hpcml_file _hpcml_code; $_hpcml_code"
else
    unset _hpcml_file _hpcml_code
    return 1
fi
