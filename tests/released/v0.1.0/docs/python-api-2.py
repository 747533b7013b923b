from robostream_bt import open_run

with open_run("sort-by-colour") as run:
    run.executive.journal.subscribe(lambda record: record["type"] == "step" and print(record["directive"]))
    result = run.execute()  # run.executive.halt() ends it, from any thread
print(run.report["truth"])  # what --json prints; a simulator adds true poses
