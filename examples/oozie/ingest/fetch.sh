#!/bin/sh
# fetch.sh SHOP DAY FOLDER: stands for the export of a shop's orders, one price to a line.
seq "$2" 7 40 > "${3#file://}/$1.txt"
