"""Writes what shows that all which an action gives has reached Spark."""

import sys
from pathlib import Path

from pyspark import SparkFiles
from pyspark.sql import SparkSession

session = SparkSession.builder.getOrCreate()
context = session.sparkContext
prices = Path(SparkFiles.get("input.txt")).read_text().split()

hadoop = session._jsparkSession.sessionState().newHadoopConf()
loader = context._jvm.Thread.currentThread().getContextClassLoader()

lines = [
    context.appName,
    context.getConf().get("spark.test.note"),
    str(context.parallelize(prices).map(int).sum()),
    *(hadoop.get(name) for name in ("test.host", "test.site", "test.layer", "test.password")),
    context.getConf().get("spark.test.default"),
    loader.loadClass("Marker").getMethod("text", None).invoke(None, None),
]
context.parallelize(lines, 1).saveAsTextFile(sys.argv[1])
