#!/bin/sh
# sum.sh INPUT OUTPUT: adds up the orders, and tells the workflow how many there were.
input=${1#file://}
output=${2#file://}

awk -v out="$output/total.txt" '{ sum += $1 } END { print sum > out; print "orders=" NR }' "$input"/*.txt
