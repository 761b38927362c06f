dfs -mkdir -p /out/hive/${hiveconf:test.host}/${hiveconf:test.site}/${hiveconf:test.layer}/${word};
list jars;
