# Arguments: the course's private folder, the folder of results, and then those of `autograder`.
state=$1
results=$2
shift 2

# The grader is root here. What it writes goes back to whoever owns these folders, even if it is stopped.
give_back() {
  for folder in "$state" "$results"; do
    chown -R --no-dereference --reference="$folder" "$folder" 2>/dev/null
  done
}
trap give_back EXIT
trap 'kill -TERM "$grader"; wait "$grader"; exit 130' INT TERM

/opt/venv/bin/python -I -m autograder "$@" &
grader=$!
wait "$grader"
