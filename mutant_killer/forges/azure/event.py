"""What started a run of Azure Pipelines. It tells neither the default branch nor a push's start."""

from collections.abc import Mapping

from mutant_killer.core.event import NEW_COMMIT, Event


def read_event(environment: Mapping[str, str]) -> Event | None:
    if not environment.get("TF_BUILD"):
        return None
    reason = environment.get("BUILD_REASON", "")
    if target := environment.get("SYSTEM_PULLREQUEST_TARGETBRANCH"):
        return Event(
            name=reason,
            branch=target.removeprefix("refs/heads/"),
            pull_request_head=environment.get("SYSTEM_PULLREQUEST_SOURCECOMMITID", ""),
        )
    return Event(NEW_COMMIT if reason == "IndividualCI" else reason)
