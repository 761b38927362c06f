<datasets>
  <dataset name="imported" frequency="${coord:days(1)}" initial-instance="2024-01-01T00:00Z"
           timezone="UTC">
    <uri-template>/orders/${YEAR}-${MONTH}-${DAY}/</uri-template>
    <done-flag>_IMPORTED</done-flag>
  </dataset>
  <dataset name="verified" frequency="${coord:days(1)}" initial-instance="2024-01-01T00:00Z"
           timezone="UTC">
    <uri-template>hdfs:/orders/${YEAR}-${MONTH}-${DAY}</uri-template>
  </dataset>
</datasets>
