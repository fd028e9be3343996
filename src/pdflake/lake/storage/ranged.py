"""Arrow's way into S3, through boto3's client, so that reads and writes share one endpoint, proxy and CA bundle."""

import io
from typing import Any

import pyarrow as pa
from pyarrow.fs import FileSystemHandler, PyFileSystem

from pdflake.core import s3

# Fetched on opening. It holds a Parquet footer, and the whole of most parts, so most cost one request.
TAIL_BYTES = 256 << 10
# The object has gone; it has been replaced; it is empty.
GONE, REPLACED, EMPTY = 404, 412, 416


class _Object(io.RawIOBase):
    """One version of an object. If it is replaced, the next read fails, and never mixes two versions."""

    def __init__(self, path: str) -> None:
        self._path, self._position = path, 0
        self._tail, answer = self._get(Range=f"bytes=-{TAIL_BYTES}")
        self._size = int(answer.get("ContentRange", f"/{len(self._tail)}").rpartition("/")[2])
        self._etag = answer["ETag"]

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self._size)[whence]
        return self._position

    def read(self, size: int = -1) -> bytes:
        start, tail_start = self._position, self._size - len(self._tail)
        self._position = end = self._size if size < 0 else min(start + size, self._size)
        if start >= min(tail_start, end):
            return self._tail[start - tail_start : end - tail_start]
        return self._get(Range=f"bytes={start}-{end - 1}", IfMatch=self._etag)[0]

    def _get(self, **request: str) -> tuple[bytes, dict[str, Any]]:
        bucket, _, key = self._path.partition("/")
        with s3.explained(f"s3://{self._path}"):
            try:
                answer = s3.client().get_object(Bucket=bucket, Key=key, **request)
            except s3.client().exceptions.ClientError as error:
                if s3.status(error) in (GONE, REPLACED, EMPTY):
                    raise OSError(f"s3://{self._path} has changed or gone") from None
                raise
            return answer["Body"].read(), answer


def _unsupported(*_: Any) -> None:
    raise NotImplementedError("this filesystem only opens the objects that it is given")


class _Handler(FileSystemHandler):
    def get_type_name(self) -> str:
        return "boto3"

    def normalize_path(self, path: str) -> str:
        return path

    def open_input_file(self, path: str) -> pa.NativeFile:
        return pa.PythonFile(_Object(path), mode="r")

    open_input_stream = open_input_file
    get_file_info = get_file_info_selector = create_dir = delete_dir = delete_dir_contents = _unsupported
    delete_root_dir_contents = delete_file = move = copy_file = open_output_stream = open_append_stream = _unsupported


def filesystem() -> PyFileSystem:
    return PyFileSystem(_Handler())
