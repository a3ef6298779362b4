from django import template

from analysis.blocks.comments.written import takes_comments
from analysis.samples.sample import Sample

register = template.Library()


@register.filter
def asks_for_comments(sample: Sample | str) -> bool:
    """A page without a sample passes an empty string."""
    return isinstance(sample, Sample) and any(map(takes_comments, sample.questions))
