"""Writes partitioned Parquet under the URI in the argument, changes it, reads it back and prints totals as JSON."""

import json
import sys

from pyspark.sql import SparkSession

LOOPBACK = {"spark.driver.host": "127.0.0.1", "spark.driver.bindAddress": "127.0.0.1", "spark.ui.enabled": "false"}

table = sys.argv[1]
spark = SparkSession.builder.master("local[2]").config(map=LOOPBACK).getOrCreate()
rows = spark.range(100_000).selectExpr("id", "concat('row ', id) AS text", "id % 4 AS part")
rows.write.partitionBy("part").parquet(table)
rows.where("id < 100").write.mode("append").partitionBy("part").parquet(table)
replacement = rows.where("id = 3").write.mode("overwrite").option("partitionOverwriteMode", "dynamic")
replacement.partitionBy("part").parquet(table)
totals = spark.read.parquet(table).where("text = concat('row ', id)").groupBy("part").sum("id").orderBy("part")
print(json.dumps([total for _, total in totals.collect()]))
