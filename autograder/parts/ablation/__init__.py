"""Lab `ablation`: does preprocessing help?"""
