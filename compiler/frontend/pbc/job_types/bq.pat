# Runs a statement in BigQuery.

# As an argument, a statement that starts with a `--` comment would be an option.
SCRIPT = GOOGLE + <<~'SH'
  printf '%s' "$statement" |
    bq --headless --project_id="$project" query --use_legacy_sql=false --max_rows=0
SH

job_type :bq do
  required :inifile, :project_id, :statement, :name_suffix

  id { "bq_#{@project_id}_#{@name_suffix}" }

  commands do
    if @name_suffix == _date_
      reject :name_suffix, 'the `name_suffix` of a `bq` job cannot be the date alone',
             'the id has no name in it, so put one here: "counts_#{_date_}"'
    end

    shell CALLING['gcloud', program('gcloud')] + CALLING['bq', program('bq')] + SCRIPT,
          inifile: @inifile, key_setting: 'bigquery_keyfile', project: @project_id,
          statement: @statement
  end
end
