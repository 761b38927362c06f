"""Writes what shows that an action's name, options, file and argument have reached Spark."""

import sys
from pathlib import Path

from pyspark import SparkContext, SparkFiles

context = SparkContext()
prices = Path(SparkFiles.get("input.txt")).read_text().split()
total = context.parallelize(prices).map(int).sum()

line = f"{context.appName},{context.getConf().get('spark.test.note')},{total}"
context.parallelize([line], 1).saveAsTextFile(sys.argv[1])
