#!/usr/bin/env python3
"""Real Oozie estates are read and lowered, and their only findings are the known true ones.

    corpus_test.py PWC CORPUS

The estates belong to others and are not part of this repository. Without them, this is skipped.
"""

import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

SKIPPED = 77

KRAKEN_SOURCES = {
    "/libs/kraken/oozie/webrequest_mobile_country_device_vendor": "archive/mobile/device/vendor",
    "/user/someone/oozie/webrequest/count_by_hour_by_continent_A": (
        "archive/mobile/views/continent-hour"
    ),
    "/user/someone/oozie/deduplicate": "archive/ops/deduplicate",
    "/wmf/kraken/current/oozie": ".",
    "/libs/kraken/oozie": "archive",
}

# For each folder: what is given at submit time, the path prefixes, and the findings.
ESTATES = {
    "oozie-examples/apps": (
        [],
        {},
        [
            # Instances are 20 minutes apart, and the partition is a day.
            "coarse-uri hcatalog/coordinator.xml:22",
            # Each replaces the launcher's main class.
            "not-honoured custom-main/workflow.xml:36",
            "not-honoured custom-main/workflow.xml:89",
            "unrunnable-node hadoop-el/workflow.xml:60",
            "unrunnable-node map-reduce/workflow-with-config-class.xml:43",
        ],
    ),
    "wikimedia-discovery/oozie": (
        ["start_time=2019-08-01T00:00Z", "send_error_email_address=a@example.org", "user=etl"],
        {"hdfs://analytics-hadoop/wmf/discovery/current/oozie": "."},
        [
            # Both are in another team's repository.
            "missing-file popularity_score/coordinator.properties:39",
            "missing-file query_clicks/hourly/coordinator.properties:46",
            # Each chooses its version of Spark among the server's shared libraries.
            *(
                f"not-honoured glent/{job}/coordinator.properties:22"
                for job in ("esbulk", "m0prep", "m0run", "m1prep", "m1run", "m2run")
            ),
            "not-honoured search_satisfaction/daily/workflow.xml:8",
            "not-honoured search_satisfaction/druid/daily/workflow.xml:8",
            "not-honoured transfer_to_es/workflow.xml:8",
        ],
    ),
    "wikimedia-kraken/oozie": (
        ["webrequest_source=mobile", "location=/data", "partition_spec=hour=0", "jobName=adhoc"],
        KRAKEN_SOURCES,
        [
            # A backfill starts 14 hours before its datasets do.
            "before-initial-instance archive/ops/packetloss/coordinator.xml:37",
            "missing-file archive/util/coalesce/test-job.properties:1",
            # Its properties file starts the `add` coordinator instead.
            *(
                f"missing-property webrequest/partition/drop/coordinator.xml:{line}"
                for line in (15, 16, 17, 18, 19, 20, 22, 23, 24, 25, 43)
            ),
        ],
    ),
}


def findings(pwc, folder, properties, sources):
    command = [pwc, "check", ".", "--format", "json"]
    command += [word for setting in properties for word in ("-D", setting)]
    command += [f"--source={prefix}={place}" for prefix, place in sources.items()]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)

    return Counter(
        f"{finding['rule']} {finding['file']}:{finding['line']}"
        for finding in json.loads(done.stdout)
        if finding["severity"] != "note" or finding["rule"] == "unrunnable-node"
    )


def main():
    pwc, corpus = (Path(argument).resolve() for argument in sys.argv[1:])
    if not corpus.is_dir():
        print(f"skipped: there is no {corpus}")
        return SKIPPED

    differences = []
    for folder, (properties, sources, known) in ESTATES.items():
        # The inferred prefixes must do as well as the true ones.
        for label, given in ((folder, sources), (f"{folder}, with no --source", {})):
            found = findings(pwc, corpus / folder, properties, given)
            differences += [f"{label}: new {finding}" for finding in found - Counter(known)]
            differences += [f"{label}: lost {finding}" for finding in Counter(known) - found]

    print("\n".join(differences) or f"{len(ESTATES)} estates have only their known findings")
    return 1 if differences else 0


if __name__ == "__main__":
    sys.exit(main())
