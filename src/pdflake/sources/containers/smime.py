"""What a signed e-mail or file holds, as in smime.p7m or invoice.pdf.p7m. The signature is not verified."""

import io
import re
from typing import IO

from asn1crypto import cms

from pdflake.core.errors import DocumentError
from pdflake.sources.containers.mail import read_eml
from pdflake.sources.containers.members import Container, Member

MIME_HEADER = re.compile(rb"\s*[\w-]+:")


def read_p7m(file: IO[bytes]) -> Container:
    envelope = cms.ContentInfo.load(file.read())
    if envelope["content_type"].native != "signed_data":
        raise DocumentError("the file is encrypted to its recipient's key (S/MIME); decrypt it first")
    if not (content := envelope["content"]["encap_content_info"]["content"].native):
        return Container([])  # a signature alone, or certificates
    return read_eml(io.BytesIO(content)) if MIME_HEADER.match(content) else Container([Member.of("", content)])
