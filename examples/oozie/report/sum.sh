#!/bin/sh
# sum.sh INPUT OUTPUT: adds up the orders, and tells the workflow how many there were.
awk -v out="$2/total.txt" '{ sum += $1 } END { print sum > out; print "orders=" NR }' "$1"/*.txt
