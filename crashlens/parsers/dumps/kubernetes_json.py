"""`kubectl get pod -o json` and `kubectl get events -o json`, of one object or a list."""

from collections.abc import Iterator
from typing import Any

from crashlens.model.documents import Blob, Process
from crashlens.model.events import Event, Kind
from crashlens.parsers.dumps.clock import time_of
from crashlens.parsers.dumps.fields import integer, mapping, mappings, string
from crashlens.parsers.dumps.kubernetes import VERDICTS, event_type
from crashlens.parsers.dumps.places import JsonLines, event_at


def recognises(value: object) -> bool:
    return mapping(value).get("kind") in ("Pod", "PodList", "Event", "EventList", "List")


def read(blob: Blob, value: object) -> Iterator[Event]:
    places = JsonLines(blob)
    root = mapping(value)
    for item in mappings(root["items"]) if "items" in root else [root]:
        if "involvedObject" in item or "regarding" in item:
            yield from _pod_event(blob, item, places)
        else:
            yield from _pod(blob, item, places)


def _pod(blob: Blob, pod: dict[str, Any], places: JsonLines) -> Iterator[Event]:
    process = Process(host=string(mapping(pod.get("metadata")).get("name")) or None)
    status = mapping(pod.get("status"))
    for container in mappings(status.get("containerStatuses")) + mappings(
        status.get("initContainerStatuses")
    ):
        name = string(container.get("name"))
        for key in ("lastState", "state"):
            ended = mapping(mapping(container.get(key)).get("terminated"))
            reason, code = string(ended.get("reason")), integer(ended.get("exitCode"))
            if reason in VERDICTS:
                line = places.line(f'"{reason}"', f'"reason": "{reason}"')
            elif reason == "Error" and code:
                line = places.line('"exitCode"', f'"exitCode": {code}')
            else:
                continue
            time, stamp = time_of(string(ended.get("finishedAt")))
            yield event_at(
                Kind.SCHEDULER,
                blob.file,
                line,
                type=reason,
                message=f"Container {name} terminated: {reason}, exit code {code}",
                process=process,
                time=time,
                stamp=stamp,
                data={"code": code, "container": name},
            )
    if (reason := string(status.get("reason"))) in VERDICTS:
        said = string(status.get("message")).partition("\n")[0].strip()
        line = places.line(said[:30], said) if said else places.line(f'"{reason}"', f'"reason": "{reason}"')
        message = f"{reason}: {said}"
        yield event_at(Kind.SCHEDULER, blob.file, line, type=reason, message=message, process=process)


def _pod_event(blob: Blob, item: dict[str, Any], places: JsonLines) -> Iterator[Event]:
    said = (string(item.get("message")) or string(item.get("note"))).partition("\n")[0].strip()
    if said and (kind := event_type(string(item.get("reason")), said)):
        subject = mapping(item.get("involvedObject") or item.get("regarding"))
        time, stamp = time_of(string(item.get("lastTimestamp")) or string(item.get("eventTime")))
        yield event_at(
            Kind.SCHEDULER,
            blob.file,
            places.line(said[:30].partition('"')[0], said),
            type=kind,
            process=Process(host=string(subject.get("name")) or None),
            time=time,
            stamp=stamp,
        )
