# Adds up Automake's .trs files.

$1 == ":test-result:" { if ($2 == "PASS") passed++; else failed++ }

END { printf "%d passed, %d failed\n", passed, failed }
