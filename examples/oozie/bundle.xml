<bundle-app xmlns="uri:oozie:bundle:0.2" name="shop">
  <coordinator name="ingest">
    <app-path>${apps}/ingest</app-path>
  </coordinator>
  <coordinator name="report">
    <app-path>${apps}/report</app-path>
  </coordinator>
</bundle-app>
