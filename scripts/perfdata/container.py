# SPDX-License-Identifier: GPL-2.0-only
"""The three forms that perf writes: a file, a pipe, and a directory."""
import os
import struct
import subprocess
from typing import Iterable

from .events import Event, Field
from .records import Feature, Misc, Record, RecordType, Sample, pack_record, padded, words

MAGIC = int.from_bytes(b"PERFILE2", "little")
FILE_HEADER_SIZE, PIPE_HEADER_SIZE, SECTION_SIZE, STRING_ALIGNMENT = 104, 16, 16, 64
COMPRESSED_PIECE, COMPRESSED_BUFFER, ZSTD = 4000, 1 << 30, 1
AUX_INDEX_ENTRY_SIZE = 48


class Contents:
    """Everything in a recording. Change any member before writing."""

    def __init__(self, arch: str, big_endian: bool) -> None:
        self.order = ">" if big_endian else "<"
        self.events: list[Event] = []
        self.records: list[Record | Sample] = []
        self.groups: list[tuple[int, int]] = []
        self.build_ids: dict[str, tuple[bytes, int]] = {}
        self.pmus = {"software": 1, "cpu": 4}
        self.strings = {Feature.HOSTNAME: "generated", Feature.OSRELEASE: "6.12.0-generated",
                        Feature.ARCH: arch}
        self.nr_cpus = 1
        self.cache_line_size = 0
        self.attr_size = 128
        self.features: dict[int, bytes] = {}  # added as they are

    def _u32(self, *values: int) -> bytes:
        return struct.pack(f"{self.order}{len(values)}I", *values)

    def string(self, text: str) -> bytes:
        """As the header's sections hold one."""
        raw = padded(text, STRING_ALIGNMENT)
        return self._u32(len(raw)) + raw

    def _build_id_records(self, kind: int) -> bytes:
        return b"".join(pack_record(self.order, kind, mode | Misc.BUILD_ID_SIZE,
                                    struct.pack(self.order + "i20sB3x", -1, build_id, len(build_id))
                                    + padded(path, STRING_ALIGNMENT) + bytes(4))
                        for path, (build_id, mode) in self.build_ids.items())

    def _describe(self, event: Event) -> bytes:
        return (event.pack(self.order, self.attr_size) + self._u32(len(event.ids))
                + self.string(event.name) + words(self.order, *event.ids))

    def _sections(self, compressed: int) -> dict[int, bytes]:
        sections: dict[int, bytes] = {key: self.string(text) for key, text in self.strings.items()}
        sections[Feature.NRCPUS] = self._u32(self.nr_cpus, self.nr_cpus)
        sections[Feature.EVENT_DESC] = (self._u32(len(self.events), self.attr_size)
                                        + b"".join(map(self._describe, self.events)))
        sections[Feature.PMU_MAPPINGS] = self._u32(len(self.pmus)) + b"".join(
            self._u32(kind) + self.string(name) for name, kind in self.pmus.items())
        if self.groups:
            sections[Feature.GROUP_DESC] = self._u32(len(self.groups)) + b"".join(
                self.string("{anon_group}") + self._u32(*group) for group in self.groups)
        if self.cache_line_size:
            sections[Feature.CACHE] = (self._u32(1, 1, 1, self.cache_line_size, 64, 8)
                                       + b"".join(map(self.string, ("Data", "32K", "0"))))
        if any(Field.BRANCH_STACK in event.fields for event in self.events):
            sections[Feature.BRANCH_STACK] = b""
        if compressed:
            sections[Feature.COMPRESSED] = self._u32(0, ZSTD, 1, 1, COMPRESSED_BUFFER)
        return sections | self.features

    def _compress(self, data: bytes, version: int) -> bytes:
        """Like perf's, the pieces end anywhere in a record."""
        packed = subprocess.run(["zstd", "-1", "--no-check"], input=data, check=True,
                                stdout=subprocess.PIPE).stdout if data else b""
        pieces = [packed[at:at + COMPRESSED_PIECE]
                  for at in range(0, len(packed), COMPRESSED_PIECE)]
        if version == 1:
            return b"".join(pack_record(self.order, RecordType.COMPRESSED, 0, piece)
                            for piece in pieces)
        return b"".join(pack_record(self.order, RecordType.COMPRESSED2, 0,
                                    words(self.order, len(piece)) + piece + bytes(-len(piece) % 8))
                        for piece in pieces)

    def _pack_records(self, records: Iterable[Record | Sample],
                      compressed: int) -> tuple[bytes, list[int]]:
        """Their bytes, and where the AUXTRACE records are in them."""
        data, pending, aux_offsets = bytearray(), bytearray(), []
        for record in records:
            if isinstance(record, Sample) or record.origin:
                (pending if compressed else data).extend(record.pack(self.order))
                continue
            data += self._compress(pending, compressed)
            pending.clear()
            if record.type == RecordType.AUXTRACE:
                aux_offsets.append(len(data))
            data += record.pack(self.order)
        return bytes(data + self._compress(pending, compressed)), aux_offsets

    def _file(self, records: list[Record | Sample], sections: dict[int, bytes],
              compressed: int) -> bytes:
        return b"".join(self._file_parts(records, sections, compressed))

    def around(self, gap: int) -> tuple[bytes, bytes]:
        """What goes before and after `gap` more bytes of records, for a file larger than memory."""
        return self._file_parts(self.records, self._sections(0), 0, gap)

    def _file_parts(self, records: list[Record | Sample], sections: dict[int, bytes],
                    compressed: int, gap: int = 0) -> tuple[bytes, bytes]:
        ids, attrs = b"", b""
        for event in self.events:
            attrs += event.pack(self.order, self.attr_size)
            attrs += words(self.order, FILE_HEADER_SIZE + len(ids), 8 * len(event.ids))
            ids += words(self.order, *event.ids)
        data_start = FILE_HEADER_SIZE + len(ids) + len(attrs)
        data, aux_offsets = self._pack_records(records, compressed)
        if self.build_ids:
            sections[Feature.BUILD_ID] = self._build_id_records(0)
        if aux_offsets:
            sections[Feature.AUXTRACE] = words(self.order, len(aux_offsets), *(
                word for at in aux_offsets for word in (data_start + at, AUX_INDEX_ENTRY_SIZE)))
        index, tail = b"", b""
        for _, section in sorted(sections.items()):
            start = data_start + len(data) + gap + SECTION_SIZE * len(sections) + len(tail)
            index += words(self.order, start, len(section))
            tail += section
        bitmap = sum(1 << feature for feature in sections)
        header = words(self.order, MAGIC, FILE_HEADER_SIZE, self.attr_size + SECTION_SIZE,
                       FILE_HEADER_SIZE + len(ids), len(attrs), data_start, len(data) + gap, 0, 0,
                       *(bitmap >> shift & (2**64 - 1) for shift in range(0, 256, 64)))
        return header + ids + attrs + data, index + tail

    def as_file(self, compressed: int = 0) -> bytes:
        """`compressed` is 0, or 1 or 2 for that version of the COMPRESSED record."""
        return self._file(self.records, self._sections(compressed), compressed)

    def as_pipe(self, compressed: int = 0) -> bytes:
        head = words(self.order, MAGIC, PIPE_HEADER_SIZE)
        for event in self.events:
            head += pack_record(self.order, RecordType.ATTR, 0, event.pack(
                self.order, self.attr_size) + words(self.order, *event.ids))
        for feature, section in sorted(self._sections(compressed).items()):
            section += bytes(-len(section) % 8)
            if feature == Feature.TRACING_DATA:
                head += Record(RecordType.TRACING_DATA, 0, self._u32(len(section), 0),
                               payload=section).pack(self.order)
            else:
                head += pack_record(self.order, RecordType.FEATURE, 0,
                                    words(self.order, feature) + section)
        head += self._build_id_records(RecordType.BUILD_ID)
        return head + self._pack_records(self.records, compressed)[0]

    def as_directory(self, compressed: int = 0) -> dict[str, bytes]:
        """By file name. Each CPU's records go to a file of their own."""
        index = [word for cpu in range(self.nr_cpus)
                 for word in (self.events[0].id, cpu, cpu, 2**64 - 1)]
        own: list[Record | Sample] = [
            Record(RecordType.ID_INDEX, 0, words(self.order, self.nr_cpus, *index))]
        parts: list[list[Record | Sample]] = [[] for _ in range(self.nr_cpus)]
        for record in self.records:
            origin = record if isinstance(record, Sample) else record.origin
            (parts[origin.cpu] if origin and origin.time else own).append(record)
        sections = self._sections(compressed) | {Feature.DIR_FORMAT: words(self.order, 1)}
        return {"data": self._file(own, sections, 0)} | {
            f"data.{cpu}": self._pack_records(part, compressed)[0]
            for cpu, part in enumerate(parts)}

    def write(self, path: str, form: str = "file", compressed: int = 0) -> None:
        """`form` is "file", "pipe" or "directory"."""
        if form == "directory":
            os.makedirs(path, exist_ok=True)
            files = {os.path.join(path, name): data
                     for name, data in self.as_directory(compressed).items()}
        else:
            files = {path: {"file": self.as_file, "pipe": self.as_pipe}[form](compressed)}
        for name, data in files.items():
            with open(name, "wb") as file:
                file.write(data)
