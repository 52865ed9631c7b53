from sqlmodel import Field, SQLModel, UniqueConstraint


class PresetRow(SQLModel, table=True):
    __tablename__ = "preset"
    __table_args__ = (UniqueConstraint("owner_id", "name"),)

    id: str = Field(primary_key=True)
    owner_id: str = Field(foreign_key="account.id", ondelete="CASCADE")
    name: str
    data: str
    """The whole preset, as JSON."""
