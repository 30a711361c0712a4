# Starts one step of action.yml.

# setup-python's builds look for libpython where GitHub's own runners keep it. Anywhere else they need this variable,
# which `update-environment: false` leaves unset. The virtual environment's Python is a link to the same program.
libraries="${MEMLINT_FOUND_PYTHON%/bin/*}/lib"
if [ -d "$libraries" ]; then
  export LD_LIBRARY_PATH="$libraries${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
fi
exec "$MEMLINT_PYTHON" -I -B -X utf8 "$GITHUB_ACTION_PATH/action" "$1"
