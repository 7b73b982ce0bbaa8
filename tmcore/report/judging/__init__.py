"""What a collaborator is sent to answer in: a page or a spreadsheet of blind comparisons."""

from tmcore.report.judging.files import comparisons_page, comparisons_sheet, write_comparisons

__all__ = ["comparisons_page", "comparisons_sheet", "write_comparisons"]
