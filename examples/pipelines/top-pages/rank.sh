#!/bin/sh
# Writes the pages that were served most often: rank.sh EVENTS_URI RANKING_URI COUNT
set -eu

# An action runs in a folder of its own. On a cluster, `hdfs dfs` would read and write the URIs.
events="$PWC_START_DIR/data/${1#hdfs://warehouse/}"
ranking="$PWC_START_DIR/data/${2#hdfs://warehouse/}"

awk '$4 == 200 { print $1 $3 }' "$events"/*.tsv > pages.txt

mkdir -p "$(dirname "$ranking")"
sort pages.txt | uniq -c | sort -k 1,1nr -k 2 | head -n "$3" > "$ranking"
