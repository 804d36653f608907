# Checks that the engine's #include lines go one way: a folder includes only those before it
# in build-aux/layers, and no files include each other in a circle.  A .c file and its .h
# count as one unit.  What lies loose in engine/ is the command, and may include any folder.
#
# Usage, from the top folder: awk -f build-aux/check-includes.awk build-aux/layers FILE...

function report(location, message) {
    print location ": " message
    failed = 1
}

# These two take a path from engine/, as an #include has it.
function unit_of(path) {
    sub(/\.[a-z]+$/, "", path)
    return path
}

function folder_of(path) {
    return sub(/\/.*/, "", path) ? path : ""
}

function rank_of(folder) {
    return folder == "" ? folder_count + 1 : folder in ranks ? ranks[folder] : 0
}

# Searches depth first from UNIT, which the units in stack[1] to stack[DEPTH - 1] led to.
function find_cycles(unit, depth,    i, used, step, circle) {
    depths[unit] = depth
    stack[depth] = unit
    for (i = 1; i <= use_counts[unit]; i++) {
        used = uses[unit, i]
        if (!(used in depths)) {
            find_cycles(used, depth + 1)
        } else if (depths[used] > 0) {
            circle = ""
            for (step = depths[used]; step <= depth; step++)
                circle = circle stack[step] " -> "
            report(locations[unit, used], "this #include closes a cycle: " circle used \
                     "; move what they share into a file of its own")
        }
    }
    depths[unit] = 0
}

FILENAME == ARGV[1] {
    if ($1 == "engine:")
        for (i = 2; i <= NF; i++)
            ranks[$i] = ++folder_count
    next
}

FNR == 1 {
    path = FILENAME
    sub(/^engine\//, "", path)
    unit = units[++unit_count] = unit_of(path)
    folder = folder_of(path)
    if (!rank_of(folder))
        report(FILENAME ":1", "the folder `" folder "' has no place in " ARGV[1] "; add it")
}

/^[ \t]*#[ \t]*include[ \t]*"/ {
    split($0, quoted, "\"")
    header = quoted[2]
    used = unit_of(header)
    location = FILENAME ":" FNR
    if (folder != "" && folder_of(header) == "")
        report(location, "`" header "' is in no folder; write it as \"FOLDER/" header "\"")
    else if (rank_of(folder) && rank_of(folder_of(header)) > rank_of(folder))
        report(location, "`" folder "' may not include " header ": `" folder_of(header) \
                 "' comes after it in " ARGV[1] "; move the code down, or pass it in")
    else if (used != unit && !((unit, used) in locations)) {
        locations[unit, used] = location
        uses[unit, ++use_counts[unit]] = used
    }
}

END {
    for (i = 1; i <= unit_count; i++)
        if (!(units[i] in depths))
            find_cycles(units[i], 1)
    exit failed
}
