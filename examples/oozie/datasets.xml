<datasets>
  <dataset name="orders" frequency="${coord:days(1)}" initial-instance="${start}" timezone="UTC">
    <uri-template>${lake}/orders/${YEAR}-${MONTH}-${DAY}</uri-template>
  </dataset>
  <dataset name="totals" frequency="${coord:days(1)}" initial-instance="${start}" timezone="UTC">
    <uri-template>${lake}/totals/${YEAR}-${MONTH}-${DAY}</uri-template>
  </dataset>
</datasets>
