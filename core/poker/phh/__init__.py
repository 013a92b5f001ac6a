"""Hand histories in the PHH format: reading, auditing and writing them."""

from commune.core.poker.phh.audit import Audit, audit_files
from commune.core.poker.phh.codes import phh_code
from commune.core.poker.phh.export import Export, export_hands, phh_text

__all__ = ["Audit", "Export", "audit_files", "export_hands", "phh_code", "phh_text"]
